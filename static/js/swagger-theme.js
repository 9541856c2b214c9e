// Swagger UI takes its dark theme from a class, and not from the system's setting.
document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
