test_that("fitted values and residuals add up to the data, for every kind of fit", {
  fits <- varied_fits()
  for (name in names(fits)) {
    fit <- fits[[name]]$fit
    data <- as.matrix(fits[[name]]$data)
    action <- if (name == "omitted") na.omit else na.exclude
    total <- fitted(fit, 2L) + residuals(fit, fits[[name]]$data, 2L, na.action = action)
    if (name == "omitted") data <- data[-c(3L, 17L), ]
    if (name == "excluded") data[c(3L, 17L), ] <- NA
    unit <- max(abs(data), na.rm = TRUE)
    expect_close(total / unit, data / unit, 1e-9, name)
  }
})

test_that("residuals match columns by name, and their squares sum to Q", {
  fit <- pca(USArrests, 2L)
  expect_close(unname(rowSums(residuals(fit, USArrests[4:1])^2)), distances(fit)$q, 1e-9)
  expect_refusal(residuals(fit), "fit", "`newdata`")
  expect_refusal(residuals(fit, USArrests, whiten = TRUE), "argument", "`whiten`")
  expect_refusal(fitted(fit, newdata = USArrests), "argument", "`newdata`")
})

test_that("nobs counts the observations that were used", {
  fits <- varied_fits()
  counts <- vapply(fits[c("full", "weighted", "excluded", "columns")], function(x) nobs(x$fit), 0L)
  expect_identical(unname(counts), c(40L, 39L, 38L, 40L))
  expect_equal(nobs(pca(covmat = Harman74.cor)), 145)
  expect_refusal(nobs(pca(covmat = diag(2L))), "fit", "`n.obs`")
})

test_that("update changes, adds and removes arguments", {
  local_data <- USArrests
  fit <- pca(local_data, variance = 0.9, scale. = FALSE)
  expect_identical(update(fit, k = 3L, scale = TRUE)$x, pca(USArrests, 3L, scale. = TRUE)$x)
  expect_identical(update(fit, variance = NULL)$x, pca(USArrests)$x)
  expect_identical(update(fit)$x, fit$x)
  expect_true(is.call(update(fit, k = 1L, evaluate = FALSE)))
})

test_that("update changes a formula, even one with a dot", {
  fit <- pca(~ . - Species, iris, subset = Species != "setosa", scale = TRUE)
  expected <- pca(iris[51:150, 2:4])
  expect_identical(update(fit, ~ . - Sepal.Length, scale. = FALSE)$rotation, expected$rotation)
})

test_that("update refuses what it can't refit", {
  fit <- pca(USArrests)
  expect_refusal(update(fit, 2L), "argument", "`k = 2`")
  expect_refusal(update(fit, ~ . - Rape), "argument", "not made from a formula")
  expect_refusal(update(fit, kk = 2L), "argument", "`kk`")
  inlined <- do.call(pca, list(USArrests))
  expect_refusal(update(inlined, k = 2L), "fit", "`x`")
  expect_identical(update(inlined, x = USArrests)$x, fit$x)
})
