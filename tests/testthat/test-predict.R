test_that("predict() gives prcomp's scores for new rows", {
  x <- measurements(60L, 5L)
  for (center in c(TRUE, FALSE)) for (scale in c(TRUE, FALSE)) {
    fit <- pca(x[1:40, ], 3L, center, scale)
    expected <- signed_prcomp(x[1:40, ], rank. = 3L, center = center, scale. = scale)
    expect_close(predict(fit, x[41:60, ]), predict(expected, x[41:60, ]), 1e-9)
    expect_identical(predict(fit), fit$x)
  }
})

test_that("data that was scaled beforehand is not scaled twice", {
  x <- scale(USArrests)
  fit <- pca(x)
  expect_close(predict(fit, x), fit$x)
  fit <- pca(x, center = FALSE)
  expect_close(predict(fit, x), fit$x)
})

test_that("a large offset costs predictions nothing", {
  x <- noise(101L, 3L) * 1e-3 + 1e9
  fit <- pca(x)
  expect_close(predict(fit, x), exactly_centred(x) %*% fit$rotation)
})

test_that("whitened scores have the identity as their covariance", {
  expect_close(unname(cov(predict(pca(mtcars, 4L), mtcars, whiten = TRUE))), diag(4L))
  expect_refusal(predict(pca(food_ratings), whiten = TRUE), "fit", "PC4", "k = 3")
})

test_that("new data is laid out like the fitted data, unless observations says otherwise", {
  x <- measurements(6L, 9L)
  fit <- pca(t(x), 2L, observations = "columns")
  expect_close(predict(fit, t(x)[9:1, 1:2]), fit$x[1:2, ])
  expect_close(predict(fit, x, observations = "rows"), fit$x)
})

test_that("gaps in new data are an error, or are left out or kept as NA", {
  x <- measurements(8L, 3L)
  fit <- pca(x)
  x[2L, 3L] <- NA
  expected <- fit$x
  expected[2L, ] <- NA
  expect_refusal(predict(fit, x), "missing", "`newdata`", "row `r2`, column `v3`")
  expect_close(predict(fit, x, na.action = na.omit), expected[-2L, ])
  expect_close(predict(fit, x, na.action = na.exclude), expected)
  expect_close(predict(fit, x, na.action = na.pass), expected)
  expect_close(predict(fit, x[2L, , drop = FALSE], na.action = na.pass),
               expected[2L, , drop = FALSE])
  x[2L, 3L] <- Inf
  expect_refusal(predict(fit, x), "infinite", "row `r2`, column `v3`")
})

test_that("a fit without scores asks for the data", {
  fit <- pca(USArrests, retx = FALSE)
  expect_refusal(predict(fit), "fit", "retx = TRUE")
  expect_close(predict(fit, USArrests), pca(USArrests)$x)
})
