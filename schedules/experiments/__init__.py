"""The lesson's claims, computed with the exact denoiser of a Gaussian mixture in place of a network."""
