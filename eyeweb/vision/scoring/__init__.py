"""From predictions and truth to errors, accuracies and their uncertainty."""
