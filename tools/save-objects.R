# Saves one small object of each kind that the installed prismpca can make and that has no file yet,
# with what it prints and predicts. test-saved.R holds every later version to them.
#
#   Rscript tools/save-objects.R    from the top of the checkout

library(prismpca)
options(width = 80L)
set.seed(1L)
cars <- mtcars[1:16, c("mpg", "disp", "hp", "wt", "qsec")]
gaps <- replace(as.matrix(cars), c(3L, 20L), NA)
newdata <- mtcars[17:19, names(cars)]

kinds <- alist(
  pca = pca(cars, k = 2L, scale. = TRUE, weights = 1:16),
  `pca-formula` = pca(~ log(mpg) + poly(hp, 2L) + wt, cars),
  `pca-gaps` = pca(cbind(gaps, flat = 1), 2L, scale. = TRUE, constant = "drop", impute = "lowrank"),
  `pca-omitted` = pca(gaps, "auto", scale. = TRUE, na.action = na.exclude),
  `pca-covmat` = pca(covmat = cov.wt(cars)),
  `pca-moments` = pca(moments(cars), 2L),
  summary = summary(pca(cars, 2L)),
  rank = choose_rank(cars, "gavish_donoho"),
  gaussian = gaussian_fit(cars),
  moments = moments(cars),
  `pc-regression` = pc_regression(mpg ~ log(disp) + hp + wt, cars, scale. = TRUE, folds = 4L),
  `total-least-squares` = total_least_squares(mpg ~ wt, cars),
  `summary-regression` = summary(total_least_squares(mpg ~ wt + hp, cars, scale. = TRUE)),
  `kernel-pca` = kernel_pca(scale(cars), 2L),
  `random-projection` = random_projection(cars, 3L),
  tsne = tsne(cars, perplexity = 4)
)

for (kind in names(kinds)) {
  file <- file.path("tests", "testthat", "saved", paste0(kind, ".rds"))
  if (file.exists(file)) next
  object <- try(eval(kinds[[kind]]))
  if (inherits(object, "try-error")) next
  predicts <- !grepl("^(summary|rank|moments)", kind)
  saveRDS(
    list(object = object, printed = capture.output(print(object)), newdata = newdata,
         predicted = if (predicts) predict(object, newdata)),
    file, compress = "xz"
  )
}
