from jheft.cli.main import main

main()
