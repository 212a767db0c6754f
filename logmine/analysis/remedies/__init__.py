"""The cause of one failure, and the ways out of it that its thread shows. Pure; it runs at ingest.

Each module finds one kind of remedy. One sighting proves little: `advice` weighs them together.
"""
