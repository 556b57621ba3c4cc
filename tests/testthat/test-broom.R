skip_if_not_installed("broom")

test_that("tidy and augment give what broom gives for a prcomp", {
  for (data in list(USArrests, unname(as.matrix(USArrests)))) {
    fit <- pca(data, scale. = TRUE)
    oracle <- signed_prcomp(data, scale. = TRUE)
    expect_close(broom::tidy(fit), broom::tidy(oracle), 1e-9)
    expect_close(broom::tidy(fit, "loadings"), broom::tidy(oracle, "loadings"), 1e-9)
    expect_close(broom::tidy(fit, "pcs"), broom::tidy(oracle, "pcs"), 1e-4)
  }
  fit <- pca(USArrests)
  oracle <- signed_prcomp(USArrests)
  new <- USArrests[5:9, ]
  expect_close(broom::augment(fit, USArrests), broom::augment(oracle, USArrests), 1e-9)
  expect_close(broom::augment(fit, newdata = new), broom::augment(oracle, newdata = new), 1e-9)
})

test_that("shares are true, and components numbered, on a truncated fit", {
  fits <- varied_fits()
  shares <- with(prcomp(fits$full$data), sdev^2 / sum(sdev^2))
  expect_close(broom::tidy(fits$truncated$fit, "eigenvalues")$percent, shares[1:3])
  expect_identical(broom::tidy(fits$leading$fit, "d")$PC, as.double(1:9))
  glance <- broom::glance(fits$truncated$fit)
  expect_identical(c(glance$nobs, glance$variables, glance$components), c(40L, 9L, 3L))
  expect_close(glance$cumulative, sum(shares[1:3]))
  expect_identical(broom::glance(pca(covmat = diag(2L)))$nobs, NA_integer_)
})

test_that("augment keeps each score beside its own row", {
  complete <- which(complete.cases(airquality))
  fit <- pca(airquality, 2L, na.action = na.omit)
  for (found in list(broom::augment(fit, airquality),
                     broom::augment(fit, newdata = airquality, na.action = na.omit))) {
    expect_identical(found$Ozone, airquality$Ozone[complete])
    expect_close(found$.fittedPC1, unname(fit$x[, 1L]), 1e-9)
  }
  excluded <- broom::augment(update(fit, na.action = na.exclude), airquality)
  expect_identical(which(!is.na(excluded$.fittedPC2)), complete)
  expect_identical(broom::augment(pca(USArrests), USArrests[50:1, ])$Rape, USArrests$Rape)
  wide <- t(USArrests)
  found <- broom::augment(pca(wide, 1L, observations = "columns"), newdata = wide)
  expect_named(found, c(".rownames", ".fittedPC1"))
})

test_that("tidiers refuse what they can't give", {
  fit <- pca(USArrests)
  expect_refusal(broom::tidy(fit, "pie"), "argument", "`matrix`")
  expect_refusal(broom::tidy(pca(USArrests, retx = FALSE)), "fit", "no scores")
  expect_refusal(broom::augment(fit, iris), "argument", "50 rows")
  expect_refusal(broom::glance(fit, k = 2L), "argument", "`k`")
})
