test_that("the food ratings have their known mean and axes", {
  ratings <- rbind(c(10, 1, 2, 7), c(7, 2, 1, 10), c(2, 9, 7, 3), c(3, 6, 10, 2))
  expect_equal(unname(as.matrix(food_ratings)), ratings)
  for (method in dense_methods) {
    fit <- pca(food_ratings, method = method)
    expect_equal(unname(fit$center), c(5.5, 4.5, 5, 5.5))
    expect_gt(abs(sum(fit$rotation[, 1L] * c(1, -1, -1, 1) / 2)), 0.99)
    expect_gt(abs(sum(fit$rotation[, 2L] * c(1, -1, 1, -1) / 2)), 0.99)
  }
})

test_that("the handwritten threes have their known scores and spectrum", {
  threes <- read.csv(test_data("usps/train.3"), header = FALSE)
  reference <- reference_pca(threes)
  for (method in dense_methods) {
    fit <- pca(threes, method = method)
    expect_equal(round(abs(unname(fit$x[1L, 1:3])), 4L), c(2.5184, 0.6385, 2.0223))
    expect_close(fit$sdev[1:3], c(3.379208635, 2.816343956, 2.659944255), 1e-9)
    expect_accurate_fit(fit, reference = reference, info = method)
    expect_identical(ncol(pca(threes, variance = 0.9, method = method)$x), 52L)
  }
})

test_that("NIST's univariate sets get as many correct digits as from mean() and sd()", {
  sets <- read.csv(test_data("nist/univariate_certified.csv"))
  expect_identical(nrow(sets), 9L)
  # The certified values have 15 digits.
  digits <- function(found, certified) floor(min(-log10(abs(found / certified - 1)), 15))
  for (set in split(sets, sets$name)) {
    x <- scan(test_data(file.path("nist", set$file)), skip = set$skip, quiet = TRUE)
    expect_length(x, set$n)
    scaled <- center(x, scale. = TRUE)
    for (found in c(pca(x)$center, attr(scaled, "scaled:center"))) {
      expect_gte(digits(found, set$mean), digits(mean(x), set$mean), label = set$name)
    }
    spreads <- c(pca(x)$sdev, pca(x, method = "svd")$sdev, sqrt(covariance(x)),
                 attr(scaled, "scaled:scale"))
    for (found in spreads) {
      expect_gte(digits(found, set$sd), digits(sd(x), set$sd), label = set$name)
    }
  }
})

test_that("Longley's nearly collinear data is decomposed accurately", {
  x <- read.table(test_data("nist/Longley.dat"), skip = 60L)
  for (method in dense_methods) expect_accurate_fit(pca(x, method = method), x, info = method)
})

test_that("a microarray is read with its samples in columns", {
  genes <- load_test_data("other/nci.RData")
  expect_accurate_fit(pca(genes, observations = "columns"), t(genes))
})
