- id: rounding
  code: &discount |
    // Prices are in dollars and cents, such as 19.99.
    function applyDiscount(price, rate) {
      return Math.floor(price - price * rate);
    }
  finding: Math.floor drops the cents, so the shop loses up to 99 cents on every sale.
- id: rate-unit
  code: *discount
  finding: Nothing says whether a 10% discount is passed as 0.1 or as 10.
- id: off-by-one
  code: |
    function averageRating(ratings) {
      let total = 0;
      for (let i = 0; i <= ratings.length; i++) total += ratings[i];
      return total / ratings.length;
    }
  finding: The loop reads one element past the end, so the result is always NaN.
- id: injection
  code: |
    function findUser(db, name) {
      return db.query("SELECT * FROM users WHERE name = '" + name + "'")[0];
    }
  finding: The name is pasted into the query, which allows SQL injection.
