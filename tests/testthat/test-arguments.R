test_that("a misspelt argument is an error that suggests the right one", {
  fit <- pca(USArrests)
  expect_refusal(pca(USArrests, centre = FALSE), "argument", "`centre`", "mean `center`")
  expect_refusal(pca(~., USArrests, sacle. = TRUE), "argument", "`sacle.`", "mean `scale.`")
  expect_refusal(center(USArrests, weight = 1:50), "argument", "mean `weights`")
  expect_refusal(predict(fit, new_data = USArrests), "argument", "mean `newdata`")
})

test_that("an unknown argument is an error in every function", {
  fit <- pca(USArrests)
  expect_refusal(pca(USArrests, cor = TRUE), "argument", "`cor`")
  expect_refusal(covariance(USArrests, use = "complete"), "argument", "`use`")
  expect_refusal(correlation(USArrests, method = "spearman"), "argument", "`method`")
  expect_refusal(reconstruct(fit, ncomp = 2), "argument", "`ncomp`")
  expect_refusal(summary(fit, loadings = TRUE), "argument", "`loadings`")
})

test_that("a bad value is an error that names its argument", {
  bad <- list(
    k = list(0, -1, 1.5, 5, NA, Inf, "2", 1:2), rank. = list(0, NA, "2"), tol = list(-1, NA, "a"),
    variance = list(0, 90, NA, c(0.5, 0.9)), retx = list(NA, "yes"),
    center = list(NA, 1:3, c(1, 2, NA, 4), "mean"), scale. = list(NA, 1:5, c(1, 0, 1, 1)),
    denominator = list("N", 49), observations = list("genes"), constant = list(TRUE),
    method = list("qr", NA, c("svd", "eigen"))
  )
  for (name in names(bad)) for (value in bad[[name]]) {
    arguments <- c(list(USArrests), setNames(list(value), name))
    expect_refusal(do.call(pca, arguments), "argument", sprintf("`%s`", name))
  }
})

test_that("a k that was meant as something else gets a hint", {
  expect_refusal(pca(USArrests, TRUE), "argument", "`retx`")
  expect_refusal(pca(USArrests, 0.9), "argument", "`variance`")
  expect_refusal(pca(USArrests, 5), "argument", "4 components")
})

test_that("conflicting and absent arguments are errors", {
  expect_refusal(pca(USArrests, k = 2, variance = 0.9), "argument", "only one")
  expect_refusal(pca(USArrests, k = 2, rank. = 2), "argument", "only one")
  expect_refusal(pca(), "argument", "`x`")
  expect_refusal(pca(USArrests, center = rev(colMeans(USArrests))), "argument", "different order")
})

test_that("functions of a fit refuse other objects", {
  expect_refusal(reconstruct(USArrests), "argument", "`fit`")
  expect_refusal(explained_variance(prcomp(USArrests)), "argument", "`fit`", "`prcomp`")
})
