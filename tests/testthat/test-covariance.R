test_that("covariance() and correlation() agree with base R on any shape and instruction set", {
  shapes <- list(c(2, 1), c(2, 3), c(257, 7), c(31, 25), c(9, 149), c(9001, 9), c(5, 1013))
  for (shape in shapes) {
    x <- measurements(shape[[1L]], shape[[2L]])
    expected <- list(cov(x), cor(x))
    for (set in instruction_set(all = TRUE)) {
      withr::local_options(prismpca.instruction_set = set)
      expect_close(list(covariance(x), correlation(x)), expected, info = toString(c(shape, set)))
    }
  }
})

test_that("a covariance of more variables than one block holds is right", {
  x <- noise(3L, 2311L)
  expect_lt(max(abs(covariance(x) - cov(x))), 1e-13)
})

test_that("integers, logicals and data frames give the covariance of their numbers", {
  for (x in list(counts(50L, 4L), counts(50L, 4L) > 0L, mtcars)) expect_close(covariance(x), cov(x))
})

test_that("the denominator n gives the maximum-likelihood form", {
  expect_close(covariance(mtcars, "n"), cov(mtcars) * 31 / 32)
  expect_identical(covariance(cbind(1, 2), "n"), matrix(0, 2L, 2L))
  expect_refusal(covariance(mtcars, "n-2"), "argument", "`denominator`", "\"n-1\"")
})

test_that("results are exactly symmetric, and correlations stay within 1", {
  x <- noise(77L, 1L) %*% t(1:30 / 7 - 2.1)
  expect_identical(covariance(x), t(covariance(x)))
  found <- correlation(x)
  expect_identical(found, t(found))
  expect_identical(diag(found), rep(1, 30L))
  expect_lte(max(abs(found)), 1)
})

test_that("offsets and extreme units cost nothing", {
  x <- noise(500L, 2L) * 1e-5 + rep(c(1e5, 2e5), each = 500L)
  expect_close(1e10 * covariance(x), 1e10 * cov(exactly_centred(x)), 1e-13)
  x <- measurements(50L, 3L)
  units <- c(1e150, 1, 1e-150)
  expect_close(covariance(sweep(x, 2L, units, "*")) / outer(units, units), cov(x))
  expect_close(correlation(sweep(x, 2L, units^2, "*")), cor(x))
  expect_refusal(covariance(x * 1e200), "range", "too large", "`v1`")
  expect_refusal(covariance(x * 1e-200), "range", "too small", "`v1`")
})

test_that("a constant column has zero covariance and no correlation", {
  x <- cbind(a = c(1, 5, 2), b = 0.1)
  expect_identical(covariance(x)[, "b"], c(a = 0, b = 0))
  expect_refusal(correlation(x), "constant", "`b`")
})

test_that("na.omit gives the result for the complete rows", {
  expect_close(covariance(airquality, na.action = na.omit), cov(airquality, use = "complete"))
  expect_close(correlation(airquality, na.action = "na.omit"), cor(airquality, use = "complete"))
})

test_that("a second table, as cov() and cor() take, is refused", {
  expect_refusal(covariance(mtcars$mpg, mtcars$wt), "argument")
  expect_refusal(correlation(mtcars$mpg, mtcars$wt), "argument")
})
