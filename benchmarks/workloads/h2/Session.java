package workloads.h2;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import workloads.common.Checksum;

/** One connection and its prepared statements. */
final class Session implements AutoCloseable {
    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    Session() throws SQLException {
        connection = DriverManager.getConnection("jdbc:h2:mem:shop;LOCK_TIMEOUT=600000");
        connection.setAutoCommit(false);
    }

    void update(String sql, Object... parameters) throws SQLException {
        bind(sql, parameters).executeUpdate();
    }

    /** The first column of the first row. */
    int number(String sql, Object... parameters) throws SQLException {
        try (ResultSet rows = bind(sql, parameters).executeQuery()) {
            rows.next();
            return rows.getInt(1);
        }
    }

    /** A hash of every cell of the result. */
    long digest(String sql, Object... parameters) throws SQLException {
        Checksum checksum = new Checksum();
        try (ResultSet rows = bind(sql, parameters).executeQuery()) {
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                for (int column = 1; column <= columns; column++) {
                    checksum.add(rows.getString(column));
                }
            }
        }
        return checksum.value();
    }

    void commit() throws SQLException {
        connection.commit();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private PreparedStatement bind(String sql, Object[] parameters) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }
}
