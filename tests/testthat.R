library(testthat)
library(prismpca)

test_check("prismpca")
