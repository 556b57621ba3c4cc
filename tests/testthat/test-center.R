test_that("center() gives the result of scale()", {
  for (x in list(measurements(37L, 5L), counts(3L, 41L), unname(counts(4100L, 3L) > 0L), mtcars)) {
    expect_close(center(x), scale(x, scale = FALSE))
    expect_close(center(x, scale. = TRUE), scale(x))
  }
  divisors <- c(Murder = 1, Assault = 2, UrbanPop = -3, Rape = 4)
  expect_close(center(USArrests, divisors), scale(USArrests, scale = divisors))
  expect_close(center(c(a = 1, b = 3)), scale(c(a = 1, b = 3), scale = FALSE))
})

test_that("center() leaves no trace of a large offset", {
  x <- noise(1001L, 3L) * 1e-3 + 1e9
  expect_close(c(center(x)), c(exactly_centred(x)), 1e-14)
})

test_that("center() makes a constant column exactly zero, and refuses to scale it", {
  x <- cbind(a = 1:999, b = 0.1)
  expect_identical(center(x)[, "b"], double(999L))
  expect_refusal(center(x, TRUE), "constant", "`b`")
})

test_that("one row can be centred but not scaled", {
  expect_close(center(cbind(1, 2)), scale(cbind(1, 2), scale = FALSE))
  expect_refusal(center(cbind(1, 2), TRUE), "shape", "one row")
})

test_that("center() drops or keeps incomplete rows as na.action says", {
  complete <- complete.cases(airquality)
  expected <- scale(airquality[complete, ])
  expect_close(c(center(airquality, TRUE, na.action = na.omit)), c(expected))
  padded <- center(airquality, TRUE, na.action = na.exclude)
  expect_close(c(padded[complete, ]), c(expected))
  expect_true(all(is.na(padded[!complete, ])))
  expect_close(attr(padded, "scaled:scale"), attr(expected, "scaled:scale"))
})
