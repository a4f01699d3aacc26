"""What a referee with no keyboard needs: a way for phones to find it, Wi-Fi, and an off switch."""
