test_that("new rows are centred in feature space as the fitted ones were", {
  x <- measurements(50L, 4L)
  new <- measurements(205L, 4L, 9L)
  values <- rbf_matrix(x, 0.03)
  across <- rbf_matrix(new, 0.03, x)
  centred <- across - rowMeans(across) - rep(colMeans(values), each = 205L) + mean(values)
  fit <- kernel_pca(x, 3, gamma = 0.03)
  expected <- centred %*% sweep(fit$x, 2L, 49 * fit$sdev^2, "/")
  expect_close(predict(fit, new), expected)
  expect_close(predict(kernel_pca(values, 3, "precomputed"), across[, 50:1]), expected)
  expect_identical(predict(fit), fit$x)
  expect_close(predict(unserialize(serialize(fit, NULL)), x), fit$x)
})

test_that("variables are matched by name, and gaps follow na.action", {
  x <- measurements(30L, 4L)
  fits <- list(kernel_pca(x), kernel_pca(x, 2, "polynomial"), kernel_pca(x, 2, "linear"),
               seeded_projection(x, 2), seeded_projection(x, 2, map = "sparse"))
  gappy <- replace(x, cbind(2L, 3L), NA)
  for (fit in fits) {
    expect_close(predict(fit, data.frame(label = "a", x[, 4:1])), fit$x)
    expect_close(predict(fit, t(x), observations = "columns"), fit$x)
    expect_close(drop(predict(fit, x[3L, ])), fit$x[3L, ])
    expect_identical(dim(predict(fit, x[0L, ])), c(0L, 2L))
    expect_refusal(predict(fit, x[, -2L]), "newdata", "`v2`")
    expect_refusal(predict(fit, gappy), "missing", "row `r2`, column `v3`")
    expect_refusal(predict(fit, replace(x, 1L, Inf)), "infinite", "row `r1`")
    expect_close(predict(fit, gappy, na.action = na.omit), fit$x[-2L, ])
    expect_close(predict(fit, gappy, na.action = na.pass), replace(fit$x, c(2L, 32L), NA))
    expect_identical(predict(fit, gappy[2L, , drop = FALSE], na.action = na.exclude),
                     NA * fit$x[2L, , drop = FALSE])
    expect_refusal(predict(fit, new_data = x), "argument", "`newdata`")
  }
  expect_refusal(predict(fits[[2L]], x * 1e120), "range", "too large")
})

test_that("print says what was fitted", {
  x <- rbind(NA, measurements(30L, 4L))
  fit <- withr::with_seed(1L, kernel_pca(x, 2, gamma = 0.25, landmarks = 9, na.action = na.omit))
  share <- sprintf("%.1f%%", 100 * sum(fit$sdev^2) / fit$total_variance)
  expect_match(printed(fit), fixed = TRUE, paste(
    "Kernel PCA of 30 observations of 4 variables (not scaled) Dropped 1 row with missing values.",
    "Kernel: rbf, gamma = 0.25. Nystrom approximation from 9 landmarks. Kept 2 components, with",
    share
  ))
  expect_match(printed(kernel_pca(x[-1L, ], 6, "linear")), "scores of zero, in 2 components")
  expect_match(printed(kernel_pca(matrix(1, 5L, 2L))), "scores of zero, in 2 components")
})

test_that("plots show the scores and their true shares", {
  fit <- kernel_pca(iris[1:4], 3)
  shares <- 100 * fit$sdev^2 / fit$total_variance
  drawn <- drawing(plot(fit, components = c(1, 3), colour = iris$Species))
  expect_close(points_drawn(drawn)$y, fit$x[, 3L])
  expect_true(sprintf("Kernel PC3 (%.1f%%)", shares[[3L]]) %in% unlist(drawn("C_title")))
  expect_close(drawing(plot(fit, "scree"))("C_rect")[[1L]][[4L]], shares)
  expect_length(drawing(plot(kernel_pca(iris[1:4], 1)))("C_rect")[[1L]][[4L]], 1L)
  expect_refusal(drawing(plot(fit, "loadings")), "argument", "\"scores\" or \"scree\"")
  expect_refusal(drawing(plot(fit, colr = 1)), "argument", "`colr`")
  skip_if_not_installed("ggplot2")
  expect_close(ggplot2::autoplot(fit, data = iris, colour = "Species")$data$x, fit$x[, 1L])
})

test_that("an indefinite kernel shows no shares", {
  fit <- suppressWarnings(kernel_pca(diag(c(4, 3, 2, -1, -2)), 2, "precomputed"))
  expect_false(grepl("%", printed(fit), fixed = TRUE))
  expect_true("Kernel PC2" %in% unlist(drawing(plot(fit))("C_title")))
  expect_close(drawing(plot(fit, "scree"))("C_rect")[[1L]][[4L]], fit$sdev^2)
})
