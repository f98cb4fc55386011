from .shared import App as App
