"""Find out from coding agents' logs how often calls to a tool fail, why, and what to change."""
