"""The pages and forms of the marking app, one blueprint per module."""
