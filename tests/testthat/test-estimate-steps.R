test_that("every estimate treats a sparse matrix as its dense form", {
  skip_if_not_installed("Matrix")
  for (shape in list(c(200, 30), c(30, 80))) {
    x <- pmax(spiked(shape[[1]], shape[[2]], 40) - 0.5, 0)[, ]
    sparse <- Matrix::Matrix(x, sparse = TRUE)
    for (method in c("auto", "tracy_widom", "gavish_donoho", "parallel")) {
      run <- function(x) withr::with_seed(1, choose_rank(x, method))
      expect_close(run(sparse), run(x), 1e-8)
    }
    for (method in c("nonlinear", "ledoit_wolf", "oas")) {
      expect_close(shrink_covariance(sparse, method), shrink_covariance(x, method), 1e-9)
    }
    expect_close(suppressMessages(shrink_mean(sparse)), suppressMessages(shrink_mean(x)))
    expect_close(predict(gaussian_fit(sparse[, 1:9]), sparse[, 1:9]),
                 predict(gaussian_fit(x[, 1:9]), x[, 1:9]))
  }
})

test_that("results are plain lists that do not hold the data", {
  x <- spiked(5000, 12, 9)
  for (result in list(choose_rank(x), gaussian_fit(x))) {
    expect_lt(length(serialize(result, NULL)), 10000)
  }
})
