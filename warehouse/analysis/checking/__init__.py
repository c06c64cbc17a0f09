"""The gate that judges one sitting by those before it."""
