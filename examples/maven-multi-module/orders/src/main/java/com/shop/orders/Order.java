package com.shop.orders;

record Order(int id, long cents) {
}
