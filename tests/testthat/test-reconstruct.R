test_that("all the components give back the data, in its units and with its names", {
  for (x in list(measurements(301L, 13L), measurements(13L, 301L))) {
    for (center in c(TRUE, FALSE)) for (scale in c(TRUE, FALSE)) {
      expect_close(reconstruct(pca(x, center = center, scale. = scale)), x)
    }
  }
})

test_that("the error of a reconstruction is the variance left out", {
  for (x in list(measurements(50L, 9L), measurements(9L, 50L))) for (k in c(1L, 3L, 7L)) {
    fit <- pca(x, k, scale. = TRUE)
    squares <- sweep(x - reconstruct(fit), 2L, fit$scale, "/")^2
    expect_close(sum(squares) / (nrow(x) - 1), fit$total_variance - sum(fit$sdev[1:k]^2))
    expect_close(unname(rowSums(squares)), unname(fit$residual_ss), 1e-9)
    expect_close(reconstruct(pca(x, scale. = TRUE), k = k), reconstruct(fit))
  }
})

test_that("no components give the centre", {
  fit <- pca(USArrests)
  expect_close(reconstruct(fit, k = 0L)[7L, ], colMeans(USArrests))
  expect_close(reconstruct(fit, USArrests[1:2, ], k = 0L)[2L, ], colMeans(USArrests))
})

test_that("new rows are projected on the components", {
  x <- measurements(30L, 5L)
  fit <- pca(x[1:20, ])
  centred <- sweep(x[21:30, ], 2L, fit$center)
  expected <- sweep(centred %*% tcrossprod(fit$rotation[, 1:2]), 2L, fit$center, "+")
  expect_close(reconstruct(fit, x[21:30, 5:1], k = 2L), expected)
})

test_that("data with observations in columns comes back that way", {
  x <- measurements(40L, 7L)
  expect_close(reconstruct(pca(x, scale. = TRUE, observations = "columns")), x)
})

test_that("data with a large offset comes back to the last bit", {
  x <- noise(50L, 3L) + 1e9
  expect_identical(c(reconstruct(pca(x))), c(x))
})

test_that("more components than the fit kept are refused", {
  expect_refusal(reconstruct(pca(USArrests, 2L), k = 3L), "argument", "`k`", "from 0 to 2")
})

test_that("whitening, which would rebuild other data, is refused", {
  expect_refusal(reconstruct(pca(USArrests), whiten = TRUE), "argument", "`whiten`")
})

test_that("a fit that keeps no components gives the centre", {
  x <- matrix(7, 3L, 2L)
  expect_identical(c(reconstruct(pca(x, tol = 0.1))), c(x))
})
