longley_certified <- c(
  -3482258.63459582, 15.0618722713733, -0.358191792925910e-1, -2.02022980381683, -1.03322686717359,
  -0.511041056535807e-1, 1829.15146461355
)

test_that("all components give NIST's certified Longley coefficients", {
  # R's copy has some columns in other units.
  units <- c(1, 1000, 10, 10, 1000, 1, 1000)
  data <- as.data.frame(round(sweep(as.matrix(longley), 2L, units, "*"), 1L))
  for (scale in c(FALSE, TRUE)) {
    for (method in dense_methods) {
      fit <- pc_regression(Employed ~ ., data, k = 6, scale. = scale, method = method)
      expect_digits(coef(fit), longley_certified, 1e-11, paste(scale, method))
    }
  }
  expect_digits(c(fit$r_squared, fit$rmse * sqrt(16 / 9)), c(0.995479004577296, 304.854073561965))
})

test_that("NIST's own files give their certified coefficients", {
  for (name in c("nist/Longley.dat", "nist/Norris.dat")) {
    header <- grep("^ +B[0-9] ", readLines(test_data(name), 60L), value = TRUE)
    data <- utils::read.table(test_data(name), skip = 60L)
    fit <- pc_regression(V1 ~ ., data, k = ncol(data) - 1L)
    expect_digits(coef(fit), utils::read.table(text = header)[[2L]], 1e-11, name)
  }
})

test_that("fits and predictions are those of pls::pcr()", {
  skip_if_not_installed("pls")
  for (shape in list(c(60L, 8L), c(25L, 70L))) {
    data <- regression_frame(shape[[1L]], shape[[2L]])
    new <- regression_frame(5L, shape[[2L]], 7L)
    for (scale in list(FALSE, TRUE, seq_len(shape[[2L]]))) {
      peer <- pls::pcr(y ~ x, 5L, data = data, scale = scale)
      fit <- pc_regression(y ~ x, data, 5L, scale)
      divisor <- if (isFALSE(scale)) 1 else peer$scale
      expected <- drop(coef(peer, intercept = TRUE)) / c(1, rep_len(divisor, shape[[2L]]))
      expect_digits(coef(fit), expected)
      expect_close(fitted(fit), fitted(peer)[, 1L, 5L])
      expect_close(residuals(fit), residuals(peer)[, 1L, 5L])
      expect_close(predict(fit, new), predict(peer, new)[, 1L, 5L])
    }
  }
})

test_that("a large offset or an extreme unit costs no accuracy", {
  data <- regression_frame(x = counts(50L, 6L) / 16)
  data$y <- round(64 * data$y) / 64
  folds <- rep_len(1:5, 50L)
  fit <- pc_regression(y ~ x, data, folds = folds)
  moved <- data.frame(y = data$y + 1e9, x = I(data$x - 1e9))
  shifted <- pc_regression(y ~ x, moved, folds = folds)
  expect_digits(coef(shifted)[-1L], coef(fit)[-1L], 1e-12)
  expect_close(residuals(shifted), residuals(fit))
  expect_close(shifted$validation, fit$validation)
  expect_lt(max(abs(predict(shifted, moved) - 1e9 - fitted(fit))), 2e-7)
  for (units in list(c(1e150, 1e150), c(1e-150, 1e-150), c(1e140, 1e-140))) {
    resized <- data.frame(y = data$y * units[[1L]], x = I(data$x * units[[2L]]))
    other <- pc_regression(y ~ x, resized, folds = folds)
    expect_digits(coef(other), coef(fit) * units[[1L]] / c(1, rep(units[[2L]], 6L)), 1e-11)
    expect_digits(other$validation$errors$rmse, fit$validation$errors$rmse * units[[1L]], 1e-11)
    expect_close(predict(other, resized) / units[[1L]], fitted(fit))
  }
})

test_that("predictors in very different units give least squares with all components", {
  data <- regression_frame(40L, 5L)
  expected <- coef(lm(y ~ x, data))
  for (case in list(list(10^c(5, -5, 0, 3, -2), FALSE), list(10^c(150, -150, 0, 9, -9), TRUE))) {
    resized <- data.frame(y = data$y, x = I(sweep(data$x, 2L, case[[1L]], "*")))
    expect_digits(coef(pc_regression(y ~ x, resized, 5L, case[[2L]])), expected / c(1, case[[1L]]))
  }
})

test_that("components that are only rounding are refused, and never chosen", {
  data <- data.frame(y = noise(30L, 1L, 5L), a = noise(30L, 1L, 6L), b = noise(30L, 1L, 7L))
  for (offset in c(0, 1e7)) {
    data$c <- data$a + data$b + offset
    expect_refusal(pc_regression(y ~ a + b + c, data, 3L), "rank", "PC3", "`k = 2`")
    # This response is the rounding error itself, which PC3 would predict.
    data$z <- data$a + 1e9 * (data$c - offset - data$a - data$b)
    expect_lte(pc_regression(z ~ a + b + c, data, folds = 30L)$k, 2L)
    expect_close(fitted(pc_regression(y ~ a + b + c, data, 2L)), fitted(lm(y ~ a + b, data)), 1e-7)
  }
})

test_that("constant predictors get no coefficient, and can't be scaled", {
  data <- cbind(mtcars[1:4], batch = 0.1)
  for (scale in c(FALSE, TRUE)) {
    fit <- pc_regression(mpg ~ ., data, scale. = scale, constant = "drop", folds = 32L)
    without <- pc_regression(mpg ~ . - batch, data, scale. = scale, folds = 32L)
    expect_close(coef(fit), c(coef(without), batch = 0))
    expect_close(predict(fit, data), fitted(without))
  }
  expect_match(printed(fit), "Dropped 1 constant predictor")
  expect_refusal(pc_regression(mpg ~ ., data, scale. = TRUE), "constant", "`batch`")
  expect_refusal(pc_regression(mpg ~ batch, data), "constant", "Every predictor")
  expect_equal(unname(coef(pc_regression(batch ~ cyl + hp, data, folds = 32L))), c(0.1, 0, 0))
})

test_that("bad arguments are refused", {
  expect_refusal(pc_regression(mpg ~ wt + hp, mtcars, 3), "argument", "allow 2 components")
  expect_refusal(pc_regression(mpg ~ ., mtcars[1:4, ], 4), "argument", "allow 3 components")
  expect_refusal(pc_regression(mpg ~ ., mtcars, "auto"), "argument", "cross-validation")
  expect_refusal(pc_regression(mpg ~ ., mtcars, 2, folds = 5), "argument", "`folds`")
  expect_refusal(pc_regression(mpg ~ ., mtcars, fold = 5), "argument", "Did you mean `folds`?")
  expect_refusal(pc_regression(mpg ~ ., mtcars, scale. = 1:3), "argument", "10 numbers")
  expect_refusal(pc_regression(mpg ~ ., mtcars, rule = "aic"), "argument", "`rule`")
  expect_refusal(pc_regression(mpg ~ ., mtcars, max_k = 0), "argument", "`max_k`")
  withr::local_options(prismpca.max_memory = 1e4)
  expect_refusal(pc_regression(y ~ x, regression_frame(100L, 40L)), "memory", "`max_k`")
})
