"""`python -m graze` is the `graze` program."""

from ._pages import main

main()
