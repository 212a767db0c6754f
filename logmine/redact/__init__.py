"""Remove secrets from logged text before it is stored."""
