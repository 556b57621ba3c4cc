skip_if_not_installed("factoextra")

test_that("factoextra reads a whole fit as it reads a prcomp", {
  fit <- pca(USArrests, scale. = TRUE)
  oracle <- signed_prcomp(USArrests, scale. = TRUE)
  expect_close(factoextra::get_eig(fit), factoextra::get_eig(oracle), 1e-9)
  expect_close(factoextra::get_pca_var(fit), factoextra::get_pca_var(oracle), 1e-9)
  for (draw in c(factoextra::fviz_pca_ind, factoextra::fviz_pca_var, factoextra::fviz_pca_biplot)) {
    expect_identical(suppressWarnings(draw(fit))$labels$x, "Dim1 (62%)")
  }
})

test_that("as_factoextra gives true shares and cos2 on a truncated fit", {
  fit <- pca(mtcars, 3L, scale. = TRUE, denominator = "n")
  fit$sdev <- fit$sdev[1:3]
  converted <- as_factoextra(fit)
  shares <- eigen(cor(mtcars))$values[1:3] / 11
  expect_close(unname(factoextra::get_eig(converted)[, 2L]), 100 * shares)
  for (draw in c(factoextra::fviz_pca_ind, factoextra::fviz_pca_var, factoextra::fviz_pca_biplot)) {
    plot <- suppressWarnings(draw(converted))
    expect_identical(plot$labels$x, "Dim1 (60.1%)")
    expect_gt(length(suppressWarnings(ggplot2::ggplot_build(plot))$data), 1L)
  }
  skip_if_not_installed("FactoMineR")
  peer <- FactoMineR::PCA(mtcars, ncp = 3L, graph = FALSE)
  for (part in c("coord", "cos2", "contrib")) {
    expect_close(abs(factoextra::get_pca_ind(converted)[[part]]), abs(peer$ind[[part]]), 1e-9)
    expect_close(abs(factoextra::get_pca_var(converted)[[part]]), abs(peer$var[[part]]), 1e-9)
  }
})

test_that("every kind of fit converts to finite tables", {
  for (case in varied_fits()) {
    converted <- as_factoextra(case$fit)
    expect_true(all(is.finite(unlist(converted[c("eig", "var", "ind")]))))
    expect_close(unname(colSums(converted$ind$contrib)[1:2]), c(100, 100))
  }
  expect_null(as_factoextra(pca(covmat = Harman74.cor))$ind)
})

test_that("factoextra's own converter uses ours, where it is generic", {
  skip_if_not_installed("factoextra", "2.2.0")
  fit <- pca(mtcars, 2L)
  convert <- getExportedValue("factoextra", "as_factoextra_pca")
  expect_identical(convert(fit), as_factoextra(fit))
})
