test_that("a regression on components says what it used and why", {
  fit <- pc_regression(mpg ~ ., mtcars, scale. = TRUE, folds = 1:32)
  share <- format_share(explained_variance(pca(mtcars[-1L], scale. = TRUE))$cumulative[[fit$k]])
  expect_match(printed(fit), "of `mpg` on 10 predictors, from 32 rows (scaled)", fixed = TRUE)
  expect_match(printed(fit), paste("with", share))
  expect_match(printed(fit), "from up to 10 by 32-fold cross-validation")
  result <- summary(fit)
  expect_identical(result$components$cv_rmse, fit$validation$errors$rmse)
  expect_close(result$coefficients["wt", 2L], coef(fit)[["wt"]] * sd(mtcars$wt) / sd(mtcars$mpg))
  expect_close(unname(result$residuals), unname(quantile(residuals(fit))))
  expect_match(printed(result), "cv_rmse")
  full <- summary(pc_regression(mpg ~ . - 1, mtcars, 10L, weights = qsec))
  expect_close(full$r_squared, summary(lm(mpg ~ . - 1, mtcars, weights = qsec))$r.squared)
  expect_match(printed(full), "(not scaled, no intercept, weighted)", fixed = TRUE)
})

test_that("print says when components predict nothing, or split a tie", {
  data <- data.frame(y = noise(40L, 1L, 8L), x = I(with_spectrum(40L, 3L, c(3, 2, 2))))
  data$y <- residuals(lm(y ~ x, data))
  expect_match(printed(pc_regression(y ~ x, data, folds = 1:40)), "no better than")
  expect_match(printed(pc_regression(y ~ x, data, 2L)), "PC2 and PC3 are tied")
  expect_no_match(printed(pc_regression(y ~ x, data, 3L)), "tied")
})

test_that("a wide fit prints in a screenful", {
  fit <- pc_regression(y ~ x, regression_frame(30L, 500L), folds = rep(1:5, 6L))
  expect_match(printed(fit), "the 13 that matter most, of 501")
  expect_lt(length(capture.output(print(summary(fit)))), 45L)
})

test_that("total least squares reports standard errors and distances, and names stay text", {
  data <- stats::setNames(mtcars[c("mpg", "wt")], hostile_names[c(1L, 3L)])
  fit <- total_least_squares(`{a} <b>&amp;` ~ ., data, scale. = c(3, 1))
  result <- summary(fit)
  expect_identical(result$coefficients[, "Std. Error"], fit$std_error)
  expect_close(result$orthogonal_rmse, pca(data, scale. = c(3, 1), denominator = "n")$sdev[[2L]])
  for (name in names(data)) expect_match(printed(result), name, fixed = TRUE)
  expect_refusal(print(fit, digits = 0), "argument", "`digits`")
})
