from balafre.cli.main import main

main()
