// Compresses standard input with Brotli, at the quality given as the first argument.
import { argv, stdin, stdout } from "node:process";
import { constants, createBrotliCompress } from "node:zlib";

const params = { [constants.BROTLI_PARAM_QUALITY]: Number(argv[2]), [constants.BROTLI_PARAM_LGWIN]: 24 };
stdin.pipe(createBrotliCompress({ params })).pipe(stdout);
