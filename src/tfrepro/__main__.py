from tfrepro.cli import program

program()
