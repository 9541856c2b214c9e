"""What every app needs from HTTP: headers, errors, pagination and template filters."""
