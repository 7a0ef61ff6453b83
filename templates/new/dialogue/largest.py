import sys

count = 0
while count < 1:
    count = int(input("How many? "))

most = -sys.maxsize
for _ in range(count):
    most = max(most, int(input("Number: ")))
print(f"The largest is {most}.")
