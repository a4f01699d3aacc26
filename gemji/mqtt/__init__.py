"""What tables and their club tell each other over MQTT. It is loaded only if a broker is set."""
