dofile("bench/love/conf.lua")
