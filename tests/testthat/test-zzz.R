test_that("suggested packages stay unloaded, and find the methods once they are loaded", {
  skip_if_not_installed("generics")
  found <- in_new_session(function() {
    suggested <- c("generics", "broom", "ggplot2", "knitr", "factoextra", "rmarkdown")
    list(intersect(suggested, loadedNamespaces()), generics::glance(pca(USArrests))$nobs)
  })
  expect_identical(found, list(character(), 50L))
})

test_that("screeplot and varimax take a fit", {
  fit <- pca(USArrests, 2L, scale. = TRUE)
  oracle <- signed_prcomp(USArrests, scale. = TRUE)
  expect_close(drawing(screeplot(fit))("C_rect"), drawing(screeplot(oracle))("C_rect"), 1e-9)
  expect_close(varimax(fit$rotation), varimax(oracle$rotation[, 1:2]), 1e-9)
})
