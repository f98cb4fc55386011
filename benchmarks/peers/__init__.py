"""Other programs and methods that regulab is measured against."""
