module example.com/custom

go 1.26.0

require example.com/waybill v0.0.0

replace example.com/waybill => ../..
