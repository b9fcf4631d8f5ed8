"""`python -m inner_landscapes`"""

from .cli.main import main

main()
