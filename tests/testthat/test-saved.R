files <- list.files(test_path("saved"), full.names = TRUE)

test_that("objects saved by earlier versions print and predict as they did", {
  local_reproducible_output(width = 80L)
  for (file in files) {
    saved <- readRDS(file)
    expect_identical(capture.output(print(saved$object)), saved$printed, info = basename(file))
    if (is.null(saved$predicted)) next
    # A place on a map is a descent in single precision, whose last steps depend on the processor.
    tolerance <- if (inherits(saved$object, "prism_tsne")) 1e-3 else 1e-7
    expect_close(predict(saved$object, saved$newdata), saved$predicted, tolerance, basename(file))
  }
})

test_that("saved moments merge with new ones", {
  saved <- readRDS(test_path("saved", "moments.rds"))
  rest <- mtcars[-(1:16), names(saved$newdata)]
  expect_close(covariance(c(saved$object, moments(rest))), cov(mtcars[names(rest)]))
})

test_that("every class that has a print method has a saved object", {
  methods <- getNamespaceInfo("prismpca", "S3methods")
  classes <- unlist(lapply(files, function(file) class(readRDS(file)$object)))
  expect_identical(setdiff(methods[methods[, 1L] == "print", 2L], classes), character())
})
