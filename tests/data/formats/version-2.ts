[Version] 2.0
# Hz Z MA
[Number of Ports] 1
[Number of Frequencies] 3
[Reference]
20
[Network Data]
1000 6.59381662 72.3432128
2000 12.7245303 80.9569389
4000 25.2121931 85.4501347
[End]
