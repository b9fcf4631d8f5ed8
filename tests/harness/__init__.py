"""What the tests share. The measuring tools use it too, and it imports none of them."""
