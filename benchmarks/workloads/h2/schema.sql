CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR, price INT);
CREATE TABLE warehouse (id INT PRIMARY KEY, takings BIGINT);
CREATE TABLE district (warehouse INT, id INT, next_order INT, takings BIGINT, PRIMARY KEY (warehouse, id));
CREATE TABLE stock (warehouse INT, item INT, quantity INT, sold BIGINT, notes VARCHAR, PRIMARY KEY (warehouse, item));
CREATE TABLE customer (
    warehouse INT, district INT, id INT, name VARCHAR, address VARCHAR, balance BIGINT, notes VARCHAR,
    PRIMARY KEY (warehouse, district, id)
);
CREATE TABLE orders (warehouse INT, district INT, id INT, customer INT, PRIMARY KEY (warehouse, district, id));
CREATE TABLE order_line (
    warehouse INT, district INT, order_id INT, line INT, item INT, quantity INT, amount INT, remark VARCHAR,
    PRIMARY KEY (warehouse, district, order_id, line)
);
