# Leading components of large, sparse and incomplete data.

real_data <- "PRISMPCA_TEST_DATA"
data_file <- function(...) file.path(Sys.getenv(real_data), ...)

load_object <- function(path) {
  objects <- new.env()
  objects[[load(path, objects)[1]]]
}

# Genes by cells.
pbmc <- function() {
  loadNamespace("Matrix")
  log1p(methods::as(load_object(data_file("singlecell", "PBMC_sc.RData"))$toc, "CsparseMatrix"))
}

# PLINK packs four calls in a byte, variant by variant, after a three-byte header.
hapmap <- function() {
  stem <- data_file("genotype", "HM3_thinned_autosomal_overlap")
  people <- length(readLines(paste0(stem, ".fam")))
  bed <- paste0(stem, ".bed")
  bytes <- as.integer(readBin(bed, "raw", file.size(bed))[-(1:3)])
  codes <- rep(bytes, each = 4) %/% c(1, 4, 16, 64) %% 4
  matrix(c(2L, NA, 1L, 0L)[codes + 1], 4 * ceiling(people / 4))[seq_len(people), ]
}

nci60 <- function() t(load_object(data_file("other", "nci.RData")))

c(
  group(
    "leading",
    job("top-dense", dense(20000, 4000), args = list(k = 20), must = 3, goal = 5),
    job("top-sparse", log_counts(50000, 10000), args = list(k = 50), must = 5, goal = 10),
    job("top-genotypes", genotypes(2500, 50000), args = list(k = 10), must = 4, goal = 8)
  ),
  group(
    "leading-shapes",
    job("k-2", dense(20000, 4000), args = list(k = 2)),
    job("k-200", dense(10000, 2000), args = list(k = 200)),
    job("pure-noise", noise(10000, 2000), args = list(k = 20)),
    job("wide-sparse", log_counts(3000, 50000), args = list(k = 30)),
    job("very-sparse", log_counts(100000, 20000, density = 0.001), args = list(k = 20)),
    job("pbmc", pbmc(), args = list(k = 30, observations = "columns"), needs = real_data),
    job("hapmap", hapmap(), args = list(k = 10, impute = "mean"), needs = real_data),
    job(
      "nci60", nci60(), args = list(k = 10), needs = real_data,
      peers = c("prcomp", "irlba", "RSpectra", "sklearn randomized")
    )
  )
)
