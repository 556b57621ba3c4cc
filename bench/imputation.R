# Hides cells of real data, and prints how well and how soon `impute = "lowrank"` and its peers
# recover them. Needs prismpca, missMDA, pcaMethods and the folder PRISMPCA_TEST_DATA.

library(prismpca)

data_file <- function(...) file.path(Sys.getenv("PRISMPCA_TEST_DATA"), ...)
load_object <- function(...) get(load(data_file(...))[[1]])

threes <- as.matrix(read.csv(data_file("usps", "train.3"), header = FALSE))
cases <- list(
  list(name = "USPS threes", x = threes, k = 20, hidden = 0.2),
  list(name = "USPS threes", x = threes, k = 40, hidden = 0.5),
  list(name = "NCI60", x = t(load_object("other", "nci.RData")), k = 10, hidden = 0.2),
  list(name = "HapMap chr1", x = load_object("genotype", "hm3.chr1.rda")$bed, k = 4, hidden = 0.2),
  list(name = "mtcars, scaled", x = scale(mtcars), k = 3, hidden = 0.3)
)

with_pcamethods <- function(method) {
  function(x, k) pcaMethods::completeObs(pcaMethods::pca(x, method, nPcs = k, seed = 1))
}
contenders <- list(
  prismpca = function(x, k) reconstruct(pca(x, k, impute = "lowrank")),
  missMDA = function(x, k) missMDA::imputePCA(x, k, scale = FALSE)$completeObs,
  "pcaMethods ppca" = with_pcamethods("ppca"),
  means = function(x, k) matrix(colMeans(x, na.rm = TRUE), nrow(x), ncol(x), byrow = TRUE)
)
for (package in c("missMDA", "pcaMethods")) loadNamespace(package)

cat("BLAS:", extSoftVersion()[["BLAS"]], "\n")
for (case in cases) {
  set.seed(1)
  truth <- unname(case$x) + 0
  hidden <- runif(length(truth)) < case$hidden & !is.na(truth)
  masked <- replace(truth, hidden, NA)
  cat(sprintf("\n%s, k = %d, %.0f%% hidden\n", case$name, case$k, 100 * case$hidden))
  for (name in names(contenders)) {
    seconds <- system.time(filled <- contenders[[name]](masked, case$k))[["elapsed"]]
    error <- sqrt(mean((filled[hidden] - truth[hidden])^2))
    cat(sprintf("  %-16s RMSE %.4f  %7.3f s\n", name, error, seconds))
  }
}
