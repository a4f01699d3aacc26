"""What the owner has saved: settings, calibration and a lesson."""
