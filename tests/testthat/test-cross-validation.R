# Shapes for each route: rows copied, folds condensed, training rows wide, and columns condensed.
validation_shapes <- list(c(40L, 7L), c(3000L, 6L), c(30L, 29L), c(24L, 90L))

test_that("errors are those of pls::pcr() on the same folds", {
  skip_if_not_installed("pls")
  for (shape in validation_shapes) {
    data <- regression_frame(shape[[1L]], shape[[2L]])
    segments <- withr::with_seed(1L, pls::cvsegments(shape[[1L]], 7L))
    most <- min(shape[[2L]], 19L)
    for (scale in c(FALSE, TRUE)) {
      peer <- pls::pcr(y ~ x, most, data = data, scale = scale, validation = "CV",
                       segments = segments)
      expected <- sqrt(peer$validation$PRESS[1L, ] / shape[[1L]])
      fit <- pc_regression(y ~ x, data, scale. = scale, folds = segments, max_k = most)
      expect_digits(fit$validation$errors$rmse[-1L], expected, info = toString(c(shape, scale)))
      expect_identical(fit$k, unname(which.min(expected)))
    }
  }
})

test_that("each fold is centred, scaled and weighted by its own training rows", {
  for (shape in validation_shapes) {
    data <- regression_frame(shape[[1L]], shape[[2L]])
    folds <- rep_len(c(1:4, 1L), shape[[1L]])
    # The folds differ in mean and spread, so using all the rows for either would show.
    data$x <- data$x + outer(folds, seq_len(shape[[2L]]) %% 3L) * (1 + data$x / 4)
    w <- replace(some_weights(shape[[1L]]), 2L, 0)
    for (scale in c(FALSE, TRUE)) {
      for (formula in c(y ~ x, y ~ x - 1)) {
        fit <- pc_regression(formula, data, NULL, scale, weights = w, folds = folds, max_k = 6L)
        expected <- reference_validation(data, folds, 6L, scale, length(formula[[3L]]) == 1L, w)
        expect_digits(fit$validation$errors$rmse, expected, info = toString(c(shape, scale)))
      }
    }
  }
})

test_that("collinear data loses no accuracy", {
  sdev <- 10^-(0:9)
  for (shape in list(c(60L, 10L), c(3000L, 10L), c(40L, 200L))) {
    x <- with_spectrum(shape[[1L]], shape[[2L]], sdev)
    # Every component matters equally, the smallest included.
    y <- x %*% random_basis(shape[[2L]], 10L, 2L) %*% (1 / sdev) + noise(shape[[1L]], 1L, 3L) / 10
    data <- data.frame(y = drop(y), x = I(x))
    folds <- rep_len(1:5, shape[[1L]])
    for (scale in c(FALSE, TRUE)) {
      fit <- pc_regression(y ~ x, data, scale. = scale, folds = folds, max_k = 10L)
      expect_identical(fit$k, 10L)
      # The reference itself is good to about 1e-16 / 1e-9.
      expect_digits(fit$validation$errors$rmse, reference_validation(data, folds, 10L, scale), 2e-6,
                    toString(c(shape, scale)))
    }
  }
})

test_that("a predictor that varies in one fold only plays no part in predicting it", {
  for (n in c(40L, 3000L)) {
    data <- regression_frame(x = cbind(measurements(n, 3L), rare = seq_len(n) == 3L))
    folds <- rep_len(1:4, n)
    for (scale in c(FALSE, TRUE)) {
      fit <- pc_regression(y ~ x, data, scale. = scale, folds = folds)
      expect_digits(fit$validation$errors$rmse, reference_validation(data, folds, 4L, scale))
    }
  }
})

test_that("data too large to copy is read in place, with the same bits for any threads", {
  data <- regression_frame(60L, 17000L)
  folds <- rep_len(1:3, 60L)
  fits <- lapply(1:2, function(threads) {
    pc_regression(y ~ x, data, scale. = TRUE, folds = folds, max_k = 3L, threads = threads)
  })
  expect_same_bits(fits[[1L]], fits[[2L]])
  expect_digits(fits[[1L]]$validation$errors$rmse, reference_validation(data, folds, 3L, TRUE))
})

test_that("leaving one out with all components gives the PRESS of least squares", {
  ordinary <- lm(mpg ~ ., mtcars)
  squares <- (residuals(ordinary) / (1 - hatvalues(ordinary)))^2
  last <- pc_regression(mpg ~ ., mtcars, folds = 1:32)$validation$errors[11L, ]
  expect_digits(last$rmse, sqrt(mean(squares)))
  expect_digits(last$se, sd(squares) / sqrt(32) / (2 * sqrt(mean(squares))))
})

test_that("the rules find the components that matter", {
  x <- with_spectrum(200L, 12L, c(9, 7, 5, rep(1, 9L)))
  data <- data.frame(y = x %*% rowSums(random_basis(12L, 12L, 2L)[, 1:3]) + noise(200L, 1L, 4L))
  data$x <- x
  best <- pc_regression(y ~ x, data, folds = rep(1:10, 20L))
  expect_identical(best$k, which.min(best$validation$errors$rmse[-1L]))
  expect_identical(update(best, rule = "one_se")$k, 3L)
  expect_close(coef(best), coef(pc_regression(y ~ x, data, best$k)))
})

test_that("random folds obey set.seed(), and nothing else uses the random stream", {
  fit <- function(seed, ...) withr::with_seed(seed, pc_regression(mpg ~ ., mtcars, ...))
  expect_same_bits(fit(1L), fit(1L))
  expect_false(identical(fit(1L)$validation$folds, fit(2L)$validation$folds))
  expect_identical(tabulate(fit(1L, folds = 5L)$validation$folds), c(7L, 7L, 6L, 6L, 6L))
  expect_same_bits(fit(2L, folds = fit(1L)$validation$folds), fit(1L))
  withr::local_seed(1L)
  before <- .Random.seed
  pc_regression(mpg ~ ., mtcars, 2L)
  pc_regression(mpg ~ ., mtcars, folds = mtcars$cyl)
  expect_identical(.Random.seed, before)
  expect_setequal(pc_regression(mpg ~ wt + hp, mtcars[1:6, ])$validation$folds, 1:6)
})

test_that("given folds follow their rows through subset and na.action", {
  used <- na.omit(airquality[airquality$Day > 5L, ])
  expected <- pc_regression(Ozone ~ ., used, folds = used$Month)$validation
  segments <- split(seq_len(nrow(used)), used$Month)
  for (folds in list(airquality$Month, letters[used$Month], segments)) {
    fit <- pc_regression(Ozone ~ ., airquality, subset = Day > 5L, folds = folds)
    expect_close(fit$validation, expected)
  }
})

test_that("bad folds are refused", {
  fit <- function(folds) pc_regression(mpg ~ ., mtcars, folds = folds)
  expect_refusal(fit(1), "argument", "from 2 to 32")
  expect_refusal(fit(33), "argument", "from 2 to 32")
  expect_refusal(fit(1:5), "argument", "32 labels")
  expect_refusal(fit(rep(1, 32L)), "argument", "two folds")
  expect_refusal(fit(c(NA, 2:32)), "argument", "`Mazda RX4`")
  expect_refusal(fit(list(1:16, 16:31)), "argument", "from 1 to 32 once")
  expect_refusal(fit(c(1, rep(2, 31L))), "shape", "only 1 row")
})

test_that("folds are looked up in the data, and then where they were written", {
  formula <- mpg ~ disp + hp + wt
  expected <- pc_regression(formula, mtcars, folds = mtcars$cyl)$validation
  for (data in list(mtcars, as.list(mtcars), as.matrix(mtcars), list2env(mtcars))) {
    expect_close(pc_regression(formula, data, folds = cyl)$validation, expected)
  }
  forward <- function(...) pc_regression(formula, mtcars, ...)
  apart <- function(step) forward(folds = cyl + step)
  expect_close(apart(1)$validation, expected)
  expect_close(pc_regression(Ozone ~ ., airquality, subset = Day > 5L, folds = Month)$validation,
               pc_regression(Ozone ~ ., airquality, subset = Day > 5L,
                             folds = airquality$Month)$validation)
  error <- expect_refusal(forward(folds = absent), "argument", "`folds`", "absent")
  expect_identical(conditionCall(error)[[1L]], quote(pc_regression))
  gear <- 5L
  expect_refusal(forward(folds = gear), "argument", "both a column of `data` and a number")
  expect_refusal(forward(k = 2L, folds = cyl), "argument", "can't go with it")
})
