# With all its components a regression is least squares, so lm() says what each formula means.

test_that("formulas mean what they mean to lm()", {
  data <- transform(mtcars, w = replace(qsec, 2L, 0), `odd {name}` = drat, check.names = FALSE)
  data$m <- as.matrix(mtcars[c("wt", "hp")])
  power <- 2
  formulas <- c(
    log(mpg) ~ log(disp) + I(wt^power), mpg ~ poly(hp, 2) + scale(wt), mpg ~ wt * hp, mpg ~ m + cyl,
    mpg ~ wt + hp - 1, mpg ~ 0 + wt + hp, mpg ~ 0 + wt, mpg ~ -1 + m, mpg ~ wt + 1,
    mpg ~ wt + offset(hp / 50) + offset(log(disp)), mpg ~ wt + offset(cyl) - 1
  )
  for (formula in formulas) {
    expected <- lm(formula, data, subset = gear < 5, weights = w)
    fit <- pc_regression(formula, data, expected$rank - attr(terms(formula), "intercept"),
                         subset = gear < 5, weights = w)
    info <- deparse1(formula)
    expect_close(coef(fit), coef(expected), 1e-10, info)
    expect_close(fitted(fit), fitted(expected), info = info)
    expect_close(residuals(fit), residuals(expected), 1e-10, info)
    expect_close(predict(fit, data[27:31, ]), predict(expected, data[27:31, ]), info = info)
    expect_identical(nobs(fit), nobs(expected))
  }
})

test_that("a dot leaves out the response, however wide the data", {
  expect_close(coef(pc_regression(log(mpg) ~ . - cyl, mtcars, 9L)),
               coef(lm(log(mpg) ~ . - cyl, mtcars)), 1e-10)
  fit <- total_least_squares(mpg ~ . + log(cyl), mtcars[1:2])
  expect_named(coef(fit), c("(Intercept)", "cyl", "log(cyl)"))
  wide <- as.data.frame(noise(6L, 20000L))
  expect_named(coef(pc_regression(V1 ~ . - 1, wide, 2L)), names(wide)[-1L])
})

test_that("missing values follow na.action, in the response, the predictors and the weights", {
  data <- transform(airquality, w = replace(Day, 1L, NA))
  for (action in c(na.omit, na.exclude)) {
    expected <- lm(Ozone ~ Solar.R + Wind + offset(Temp), data, Month < 9, w, action)
    fit <- pc_regression(Ozone ~ Solar.R + Wind + offset(Temp), data, 2L, subset = Month < 9,
                         weights = w, na.action = action)
    expect_close(fitted(fit), fitted(expected))
    expect_close(residuals(fit), residuals(expected))
    expect_identical(predict(fit), fitted(fit))
    expect_identical(nobs(fit), nobs(expected))
    expect_close(predict(fit, data[1:8, ]), predict(expected, data[1:8, ]))
  }
  expect_named(predict(fit, data[4:7, ], na.action = na.omit), c("4", "7"))
  expect_refusal(predict(fit, data, na.action = na.fail), "missing", "row 5, column `Solar.R`")
  fit <- total_least_squares(Ozone ~ Wind, data, na.action = na.exclude)
  expect_identical(unname(is.na(residuals(fit, "orthogonal"))), is.na(data$Ozone))
  expect_match(printed(fit), "Dropped 37 rows")
  zeroed <- function(frame) replace(frame, is.na(frame), 0)
  expect_close(coef(update(fit, na.action = zeroed)), coef(update(fit, data = zeroed(data))))
  withr::local_options(na.action = "na.fail")
  expect_refusal(total_least_squares(Ozone ~ Wind, data), "missing", "row 5, column `Ozone`")
})

test_that("data may be piped, a list, a matrix or absent", {
  for (fitter in c(total_least_squares, function(...) pc_regression(..., k = 1L))) {
    expected <- coef(fitter(mpg ~ wt + hp, mtcars))
    expect_identical(coef(mtcars |> fitter(formula = mpg ~ wt + hp)), expected)
    expect_identical(coef(fitter(mpg ~ wt + hp, as.list(mtcars))), expected)
    expect_identical(coef(fitter(mpg ~ wt + hp, as.matrix(mtcars))), expected)
    expect_identical(coef(with(mtcars, fitter(mpg ~ wt + hp))), expected)
    expect_refusal(mtcars |> fitter(mpg ~ wt), "argument", "`formula = y ~ a + b`")
  }
})

test_that("new data for a matrix term is a data frame, a list or the matrix, matched by name", {
  data <- regression_frame(20L, 4L)
  x <- unclass(data$x)
  y <- data$y
  for (fit in list(pc_regression(y ~ x, data, 2L), pc_regression(y ~ x, k = 2L))) {
    for (new in list(data, list(x = x), x, x[, 4:1])) {
      expect_close(unname(predict(fit, new)), unname(fitted(fit)))
    }
    expect_close(predict(fit, x[3L, , drop = FALSE]), c(r3 = fitted(fit)[[3L]]))
    expect_length(predict(fit, data[0L, ]), 0L)
    expect_refusal(predict(fit, x[, 1:3]), "newdata", "`xv4`")
  }
})

test_that("bad formulas and data are refused, with the cause", {
  for (fitter in c(total_least_squares, pc_regression)) {
    expect_refusal(fitter(Sepal.Length ~ ., iris), "type", "`Species` is a factor")
    expect_refusal(fitter(mpg ~ wt * factor(cyl), mtcars), "type", "`factor(cyl)`")
    expect_refusal(fitter(Species ~ ., iris), "type", "response `Species`", "is a factor")
    expect_refusal(fitter(Sepal.Length ~ Sepal.Width + offset(Species), iris), "type", "a factor")
    expect_refusal(fitter(~wt, mtcars), "formula", "needs a response")
    expect_refusal(fitter(data = mtcars), "argument", "`formula`")
    expect_refusal(fitter(cbind(mpg, hp) ~ wt, mtcars), "formula", "single column")
    expect_refusal(fitter(mpg ~ mpg + wt, mtcars), "formula", "a predictor too")
    expect_refusal(fitter(mpg ~ 1, mtcars), "shape", "no columns")
    expect_refusal(fitter(mpg ~ ., mtcars["mpg"]), "shape", "no columns")
    expect_refusal(fitter(mpg ~ wt, mtcars[0L, ]), "shape", "no rows")
    expect_refusal(fitter(mpg ~ wt, mtcars[1L, ]), "shape", "only one row")
    expect_refusal(fitter(absent ~ wt, mtcars), "formula", "absent")
    expect_refusal(fitter(mpg[1:3] ~ wt, mtcars), "shape", "3 values", "32 rows")
    expect_refusal(fitter(log(am) ~ wt, mtcars), "infinite", "column `log(am)`")
    expect_refusal(fitter(mpg ~ wt, mtcars, weights = -wt), "argument", "`weights`")
    expect_refusal(fitter(mpg ~ wt, mtcars, wieghts = wt), "argument", "Did you mean `weights`?")
  }
  fit <- pc_regression(mpg ~ wt + hp, mtcars, 1L)
  expect_refusal(predict(fit, mtcars["wt"]), "newdata", "`hp`")
  expect_refusal(predict(fit, mtcars, interval = "confidence"), "argument", "`interval`")
  expect_refusal(residuals(fit, "orthogonal"), "argument", "total_least_squares()")
})

test_that("integer64 and logical responses count as their numbers", {
  skip_if_not_installed("bit64")
  data <- transform(mtcars, manual = am == 1)
  data$long <- bit64::as.integer64(data$hp)
  expect_close(coef(pc_regression(long ~ wt, data, 1L)), coef(lm(hp ~ wt, data)))
  expect_close(coef(pc_regression(manual ~ wt, data, 1L)), coef(lm(am ~ wt, data)))
})

test_that("a fit carries no data, and predicts after it is saved", {
  data <- regression_frame(2000L, 60L)
  for (fitter in c(total_least_squares, pc_regression)) {
    fit <- withr::with_seed(1L, local({
      copy <- data$x + 0
      shift <- 2
      do.call(fitter, list(y ~ I(x + shift) + offset(x[, 1L]), data))
    }, list2env(list(data = data, fitter = fitter), parent = globalenv())))
    saved <- serialize(fit, NULL)
    expect_lt(length(saved), 8 * length(data$x) / 4)
    expect_close(predict(unserialize(saved), data), fitted(fit))
  }
})

test_that("a sparse term gives the fit of the dense one", {
  skip_if_not_installed("Matrix")
  for (shape in list(c(400L, 6L), c(30L, 80L))) {
    x <- measurements(shape[[1L]], shape[[2L]]) * (noise(shape[[1L]], shape[[2L]], 5L) > 0.5)
    dense <- list(y = replace(regression_frame(x = x)$y, 2L, NA), x = x, w = some_weights(nrow(x)))
    fit <- function(data) {
      pc_regression(y ~ x, data, subset = -5L, weights = w, folds = rep_len(1:4, nrow(x)))
    }
    expected <- fit(dense)
    for (class in c("CsparseMatrix", "RsparseMatrix", "denseMatrix")) {
      data <- replace(dense, "x", list(methods::as(Matrix::Matrix(x, sparse = TRUE), class)))
      found <- fit(data)
      expect_close(coef(found), coef(expected))
      expect_close(found$validation, expected$validation)
      for (new in list(data, data$x, x)) expect_close(predict(found, new), predict(expected, x))
      if (nrow(x) < ncol(x)) next
      expect_close(coef(total_least_squares(y ~ x, data)), coef(total_least_squares(y ~ x, dense)))
    }
  }
})

test_that("update() can change a formula that has a dot", {
  fit <- pc_regression(mpg ~ . - cyl, mtcars[1:5], 2L)
  expect_identical(deparse(formula(fit)), "mpg ~ disp + hp + drat")
  expect_close(coef(update(fit, . ~ . - hp)), coef(lm(mpg ~ disp + drat, mtcars)))
  fit <- pc_regression(mpg ~ . + log(cyl), mtcars[1:3], 2L)
  expect_close(coef(update(fit, . ~ . - cyl)), coef(lm(mpg ~ disp + log(cyl), mtcars)))
})

test_that("a matrix's columns are matched by name before a term transforms them", {
  x <- as.matrix(mtcars[2:5])
  y <- mtcars$mpg
  for (fit in list(pc_regression(y ~ scale(x), k = 2L), total_least_squares(y ~ scale(x)))) {
    expect_close(predict(fit, cbind(x[, 4:1], extra = 1)), predict(fit, x))
    expect_refusal(predict(fit, x[, 1:3]), "newdata", "`xdrat`")
  }
  fit <- pca(~ scale(x))
  expect_close(unname(predict(fit, list(x = x[, 4:1]))), unname(fit$x))
})

test_that("missing codes and long integers are numbers before a formula computes with them", {
  for (package in c("haven", "bit64")) skip_if_not_installed(package)
  plain <- data.frame(z = sin(1:20) + 2, s = c(NA, 2:20), n = 3e9 + 1e8 * (1:20)^2)
  coded <- data.frame(z = plain$z, n = bit64::as.integer64(plain$n))
  coded$s <- haven::labelled_spss(c(99, 2:20), na_values = 99)
  for (formula in c(log(s) ~ z, z ~ I(s / 2), I(z * n) ~ z, z ~ I(z * n) + sqrt(s))) {
    fit <- pc_regression(formula, coded, k = 1L)
    expected <- pc_regression(formula, plain, k = 1L)
    expect_close(coef(fit), coef(expected))
    expect_close(predict(fit, coded), predict(expected, plain))
  }
  expect_same_fit(pca(~ log(s) + I(z * n), coded), pca(~ log(s) + I(z * n), plain))
  expect_identical(with(coded, pca(~ log(s) + z))$n, 19L)
})

test_that("distances that a formula names are one variable, with a value per pair", {
  y <- dist(mtcars[1:3])
  x <- dist(mtcars[4:6])
  expect_close(coef(pc_regression(y ~ x, k = 1L)), coef(lm(y ~ x, list(y = c(y), x = c(x)))))
})

test_that("a fit to a dense matrix predicts from a sparse one", {
  skip_if_not_installed("Matrix")
  x <- as.matrix(mtcars[c("wt", "am", "vs")])
  rownames(x) <- NULL
  dense <- list(y = mtcars$mpg, x = x, z = mtcars$hp)
  sparse <- replace(dense, "x", list(Matrix::Matrix(x[, 3:1], sparse = TRUE)))
  frame <- data.frame(z = dense$z)
  frame$x <- sparse$x
  for (formula in c(y ~ x, y ~ x - 1, y ~ x + offset(z), y ~ x + z, y ~ sqrt(x), y ~ scale(x))) {
    expected <- lm(formula, dense)
    fit <- pc_regression(formula, dense, expected$rank - attr(terms(expected), "intercept"))
    total <- total_least_squares(formula, dense)
    for (new in c(list(sparse, frame, list2env(sparse)), if (length(all.vars(formula)) == 2L) {
      list(sparse$x)
    })) {
      expect_close(predict(fit, new), fitted(expected), info = deparse(formula))
      expect_close(predict(total, new), fitted(total), info = deparse(formula))
    }
  }
  fit <- pca(~ x + z, dense)
  expect_close(unname(predict(fit, sparse)), unname(fit$x))

  # The only term is never made dense.
  fit <- pc_regression(y ~ x, dense, 2L)
  expect_true(new_predictors(fit$design, sparse)$sparse)
  expect_refusal(predict(fit, list(x = sparse$x[, 1:2])), "newdata", "`xwt`")
})
