from synotag.cli.main import main

main()
