from cruet.cli import main

main()
