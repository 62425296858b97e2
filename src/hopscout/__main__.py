"""`python -m hopscout`."""

from hopscout.cli.main import main

main()
